"""HEIC photos. Some damaged ones crash the decoder, so it runs in a process of its own."""

import subprocess
import sys

from pipeline.reading.inputs import limits

TIME_LIMIT = 60


def as_ppm(content: bytes) -> bytes:
    """The photo, upright and uncompressed. Empty when it cannot be decoded."""
    command = [sys.executable, "-P", "-m", __name__]
    try:
        return subprocess.run(
            command, input=content, capture_output=True, check=True, timeout=TIME_LIMIT
        ).stdout
    except subprocess.SubprocessError:
        return b""


def _decode() -> None:
    import pi_heif

    photo = pi_heif.open_heif(sys.stdin.buffer.read())
    width, height = photo.size
    if width * height > limits.MAX_PIXELS:
        sys.stdout.buffer.write(b"P6 %d %d 255\n" % photo.size)  # The size alone gets it refused.
    else:
        photo.to_pillow().convert("RGB").save(sys.stdout.buffer, "PPM")


if __name__ == "__main__":
    _decode()
