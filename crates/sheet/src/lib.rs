//! Datasets to and from workbooks and tables.
