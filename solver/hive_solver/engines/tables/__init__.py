"""Tables of exact results, by retrograde analysis."""
