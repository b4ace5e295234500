"""Plans a linear_attention."""
