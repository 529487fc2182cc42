//! Chummer's custom data.

mod apply;
mod explain;
mod make;
mod xpath;

use crate::support::{Scratch, fixture};

/// A scratch folder with the invented mentors as `data/mentors.xml`.
fn install() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(&fixture("chummer/v1/mentors.xml"), "data/mentors.xml");
    scratch
}

/// A layer file with these records.
fn mentors(records: &str) -> String {
    format!("<chummer><mentors>{records}</mentors></chummer>")
}

/// The data of an XML text, in order, by an independent reader.
fn data(xml: &str) -> String {
    fn write(node: roxmltree::Node<'_, '_>) -> String {
        if !node.is_element() {
            let text = node.text().filter(|text| node.is_text() && !text.trim().is_empty());
            return text.unwrap_or_default().to_owned();
        }
        let attributes = node.attributes().filter(|attribute| attribute.namespace().is_none());
        let attributes: Vec<_> =
            attributes.map(|attribute| (attribute.name(), attribute.value())).collect();
        let content: String = node.children().map(write).collect();
        format!("\n<{} {attributes:?}>{content}</>", node.tag_name().name())
    }
    write(roxmltree::Document::parse(xml).unwrap().root_element())
}
