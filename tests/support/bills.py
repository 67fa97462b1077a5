"""What the loopback provider would charge, at the list prices of the two cheapest models."""


def bill(provider):
    """A request that was taken and never answered is charged for all the room that it allowed."""
    total = 0
    for request in provider.requests:
        is_lost = request.fault in ("hang", "drop") or not request.ended
        if charged := (request.input_tokens, request.room) if is_lost else request.charged:
            total += 0.1 * charged[0] + 0.5 * charged[1]
            total += 0.025 * request.cache_written - 0.09 * request.cache_read
    return total / 1e6


def fills_the_room(request):
    return request.input_tokens, request.room
