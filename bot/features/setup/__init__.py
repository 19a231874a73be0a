"""`!help`, and the choices that members and servers make."""
