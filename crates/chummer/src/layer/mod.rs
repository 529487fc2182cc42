//! Chummer's custom data: `override_`, `custom_` and `amend_` files.
