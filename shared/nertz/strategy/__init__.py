"""How house bots choose and how fast they play, and matches played offline."""
