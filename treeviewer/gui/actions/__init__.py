"""Every action, declared once. The menus, the keys and the help's list of keys all come from here."""
