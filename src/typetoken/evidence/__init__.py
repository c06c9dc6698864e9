"""Reading what stands behind the vectors."""
