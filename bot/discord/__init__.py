"""The Discord adapter: prefix, mention, slash and buttons in; embeds out."""
