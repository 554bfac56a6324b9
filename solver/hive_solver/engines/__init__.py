"""The engines that answer a `Question`."""
