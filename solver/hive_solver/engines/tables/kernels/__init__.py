"""The kernel that builds indexed tables, in the language of native/translate.py."""
