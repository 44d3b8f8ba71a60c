//! Suggestions and named files, on real folders.
