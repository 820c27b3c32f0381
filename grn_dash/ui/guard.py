"""Who may talk to the server, and whom the page may talk to."""

import hmac

import flask

LOOPBACK = ("127.0.0.1", "localhost")
# The browser itself then refuses any outside request. Dash and Plotly need inline code.
CONTENT_POLICY = (
    "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; form-action 'self'"
)


def protect(server: flask.Flask, token: str) -> None:
    """Without a token, answer only under loopback names; with one, only to those who hold it."""
    server.config["TOKEN"] = token
    server.config["TRUSTED_HOSTS"] = None if token else list(LOOPBACK)
    server.before_request_funcs.setdefault(None, []).insert(0, _check_request)
    server.after_request(_add_headers)


def _check_request() -> flask.typing.ResponseReturnValue | None:
    request = flask.request
    own_origin = request.host_url.rstrip("/")
    from_elsewhere = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    opens_page = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    if request.headers.get("Origin", own_origin) != own_origin or (
        from_elsewhere and not opens_page
    ):
        return "Requests from other sites are refused.", 403
    token = flask.current_app.config["TOKEN"]
    if not token:
        return None
    if _matches(request.args.get("token", ""), token):
        response = flask.redirect("/")
        response.set_cookie("grn-dash-token", token, httponly=True, samesite="Lax")
        return response
    if not _matches(request.cookies.get("grn-dash-token", ""), token):
        return "Open the address that grn-dash printed, with its token.", 403
    return None


def _matches(offered: str, token: str) -> bool:
    return hmac.compare_digest(offered.encode(), token.encode())


def _add_headers(response: flask.Response) -> flask.Response:
    response.headers["Content-Security-Policy"] = CONTENT_POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    return response
