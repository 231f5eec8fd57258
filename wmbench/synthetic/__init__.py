"""All that is made from scripted motions: films, datasets, the demo, audits, calibrations and probes."""
