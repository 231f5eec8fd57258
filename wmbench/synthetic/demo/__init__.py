"""The scripted clips of `wmbench demo`."""
