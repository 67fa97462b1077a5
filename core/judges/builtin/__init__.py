"""The judge that runs on this computer: an entailment model and the method around it."""
