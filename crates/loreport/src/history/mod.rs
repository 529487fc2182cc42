//! A dataset's versions in git.
