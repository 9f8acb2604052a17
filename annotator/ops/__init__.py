"""Running the site: the server and its supervisor, upgrades, backup and restore."""
