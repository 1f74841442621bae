"""A stand-in for an OpenID Connect provider. It signs in whoever `claims` describes."""

import base64
import hashlib
import secrets
import time
from urllib.parse import urlencode

import jwt
from flask import Flask, redirect, request

CLIENT, SECRET = "aradus", "a secret that only the two of them know"


def provider():
    app, asked = Flask(__name__), {}
    app.claims, app.audience = {}, CLIENT

    @app.get("/.well-known/openid-configuration")
    def configuration():
        ends = {
            f"{name}_endpoint": request.host_url + name for name in ("authorization", "token", "userinfo")
        }
        return {"issuer": request.host_url, "jwks_uri": f"{request.host_url}keys", **ends}

    @app.get("/authorization")
    def authorize():
        code = secrets.token_hex()
        asked[code] = request.args
        return redirect(
            f"{request.args['redirect_uri']}?{urlencode({'code': code, 'state': request.args['state']})}"
        )

    @app.post("/token")
    def token():
        proof = hashlib.sha256(request.form["code_verifier"].encode()).digest()
        challenge = asked.pop(request.form["code"])["code_challenge"]
        if (
            request.form["client_secret"] != SECRET
            or base64.urlsafe_b64encode(proof).decode() != f"{challenge}="
        ):
            return {"error": "invalid_grant"}, 400
        claims = {"iss": request.host_url, "aud": app.audience, "exp": int(time.time()) + 60, **userinfo()}
        return {"access_token": "granted", "token_type": "Bearer", "id_token": jwt.encode(claims, SECRET)}

    @app.get("/userinfo")
    def userinfo():
        return {"sub": "1", **app.claims}

    return app
