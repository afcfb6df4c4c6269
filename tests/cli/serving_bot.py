"""A bot for the service's tests, which runs in a process of its own."""


def failing(view):
    assert not view.get("plays"), "a secret of the server's"
    return view["legal"][0]
