//! Worktrees and guards, on real repositories.
