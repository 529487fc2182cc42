//! Writes the JavaScript bindings of a WebAssembly module, as `wasm-bindgen --target web` does.
//! Building this takes a fraction of the time that installing that program would.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder] = arguments.as_slice() else {
        return Err("usage: loreport-bindgen MODULE.wasm FOLDER".into());
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .out_name("engine")
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .omit_default_module_path(true)
        .generate(folder)?;
    Ok(())
}
