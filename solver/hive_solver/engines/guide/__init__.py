"""A learned guide that scores positions and proposes turns, and the searches that it steers."""
