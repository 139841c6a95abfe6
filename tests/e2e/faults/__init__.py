"""The fault sweep: break one write of an apply, an update or a destroy, run again, and compare with a clean run."""
