# What became of each type in the sweep.
