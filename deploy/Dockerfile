# From the top of the checkout: docker build -f deploy/Dockerfile -t aradus .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY requirements.lock .
RUN python -m venv /opt/aradus \
    && /opt/aradus/bin/pip install --no-cache-dir --require-hashes -r requirements.lock
COPY . .
RUN /opt/aradus/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home --home-dir /var/lib/aradus aradus
COPY --from=build /opt/aradus /opt/aradus
ENV PATH=/opt/aradus/bin:$PATH ARADUS_HOME=/var/lib/aradus ARADUS_LOG_LEVEL=info
USER 10001
WORKDIR /var/lib/aradus
EXPOSE 8000
ENTRYPOINT ["aradus"]
CMD ["serve", "--host", "0.0.0.0", "--role", "web", "fast", "slow", "outside"]
