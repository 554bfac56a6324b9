"""Is a game fair? Self-play between guided players, and a proved result where there is one."""
