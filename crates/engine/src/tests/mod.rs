//! The loop against a scripted server on loopback.
