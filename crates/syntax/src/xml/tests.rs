use loreport_ir::Node;
use loreport_ir::Syntax::Xml;
use proptest::prelude::*;

use crate::testing::{check_laws, check_refusal, check_splice, parse, seeded};
use crate::{Parsed, Source, Style, write};

#[test]
fn text_is_decoded() {
    for (xml, text) in [
        ("<a> x &amp; &#x79; </a>", " x & y "),
        ("<a>x<!-- c -->y<?p?></a>", "xy"),
        ("<a><![CDATA[<b>&]]>c</a>", "<b>&c"),
        ("<a>x\r\ny\rz</a>", "x\ny\nz"),
        ("<a>\n  </a>", ""),
        ("<a>&#32;</a>", " "),
    ] {
        assert_eq!(parse(Xml, xml).root, Node::leaf("a", text), "{xml}");
    }
}

#[test]
fn references_in_windows_files_mean_windows_characters() {
    let bytes = b"<?xml version='1.0' encoding='iso-8859-1'?><a>&#150;2</a>".to_vec();
    let file = Parsed::new(Xml, Source::decode(bytes).unwrap(), 0).unwrap();
    assert_eq!(file.root.text(), "–2");
    let style = file.style(Style::default());
    let written = write(Xml, &Node::leaf("a", "–3 – 龍"), Some(&file), &style).unwrap();
    assert!(written.text().ends_with("<a>&#150;3 &#150; &#40845;</a>"), "{}", written.text());
}

#[test]
fn malformed_input_is_refused_where_a_strict_parser_refuses_it() {
    for (xml, column, cause) in [
        ("<a><b></a>", 7, "does not match `<b>`"),
        ("<a></a></b>", 8, "closes nothing"),
        ("<a><b>", 4, "never closed"),
        (" ", 1, "no XML element"),
        ("<a/><b/>", 5, "second root"),
        ("<a/> x", 6, "outside the root"),
        ("<![CDATA[x]]><a/>", 1, "outside the root"),
        ("<1a/>", 1, "no valid tag"),
        ("<a>1 < 2</a>", 6, "no valid tag"),
        ("<a>x & y</a>", 6, "bare `&`"),
        ("<a b='&'/>", 7, "bare `&`"),
        ("<a>&nbsp;</a>", 4, "not an entity"),
        ("<a>&#0;</a>", 4, "not a character"),
        ("<a>\u{2}</a>", 4, "U+0002"),
        ("<a>]]></a>", 4, "]]&gt;"),
        ("<a b='<'/>", 4, "bare `<`"),
        ("<a b='1'c='2'/>", 9, "space is missing"),
        ("<a b='1' b='2'/>", 10, "twice"),
        ("<a b=1/>", 4, "quotes"),
        ("<a b/>", 4, "no value"),
        ("<a><!-- x -- y --></a>", 11, "--"),
        (" <?xml version='1.0'?><a/>", 2, "very first"),
        ("<?xml ?><a/>", 1, "must start"),
        ("<a/><!DOCTYPE a>", 5, "before the root"),
        ("<p:a/>", 1, "prefix"),
    ] {
        assert!(roxmltree::Document::parse(xml).is_err(), "{xml}");
        check_refusal(Xml, xml, (1, column), cause);
    }
}

#[test]
fn limits_are_refused() {
    check_refusal(Xml, &"<a>".repeat(200), (1, 385), "limit of 128");
    check_refusal(Xml, "<!DOCTYPE a [<!ENTITY b 'c'>]><a/>", (1, 1), "entities");
}

#[test]
fn an_edit_keeps_the_spelling_around_it() {
    for (template, data, expected) in [
        ("<a>&#x78; 1 <!--c-->z</a>", "<a>x 2 z</a>", "<a>&#x78; 2 <!--c-->z</a>"),
        ("<a><![CDATA[<1>]]></a>", "<a>&lt;2></a>", "<a><![CDATA[<2>]]></a>"),
        ("<a  b = 'x' />", r#"<a b="it's"/>"#, "<a  b = 'it&apos;s' />"),
        ("<a b='x'/>", r#"<a b="x" c="y"/>"#, "<a b='x' c='y'/>"),
        ("<a />", "<a>x</a>", "<a>x</a>"),
        ("<a>x<!--c--></a>", "<a/>", "<a><!--c--></a>"),
        ("<p>a <b>b</b> c</p>", "<p>a <i>d</i> c</p>", "<p>a <i>d</i> c</p>"),
    ] {
        check_splice(Xml, template, data, expected);
    }
}

#[test]
fn new_elements_look_like_their_neighbours() {
    check_splice(
        Xml,
        "<a>\r\n\t<b>\r\n\t\t<c/>\r\n\t</b>\r\n</a>",
        "<a><b><c/></b><b><d/></b></a>",
        "<a>\r\n\t<b>\r\n\t\t<c/>\r\n\t</b>\r\n\t<b>\r\n\t\t<d/>\r\n\t</b>\r\n</a>",
    );
    check_splice(Xml, "<a><b/></a>", "<a><b><c/></b></a>", "<a><b><c/></b></a>");
    check_splice(Xml, "<a>\n <b/>\n</a>", "<a><b><c/></b></a>", "<a>\n <b>\n  <c/>\n </b>\n</a>");
}

#[test]
fn comments_above_outlive_an_element_and_move_with_it() {
    let template = "<a>\n <!--group-->\n <b/> <!--on b-->\n <c/>\n</a>";
    check_splice(Xml, template, "<a><c/></a>", "<a>\n <!--group-->\n <c/>\n</a>");
    let moved = "<a>\n <c/>\n <!--group-->\n <b/> <!--on b-->\n</a>";
    check_splice(Xml, template, "<a><c/><b/></a>", moved);
}

#[test]
fn what_xml_cannot_hold_is_named() {
    let root = Node::map("a", [Node::leaf("name", "Heron"), Node::leaf("b", "\u{2}")]);
    let problem = write(Xml, &root, None, &Style::default()).unwrap_err().diagnostics.remove(0);
    assert_eq!(problem.message, "`b` holds the control character U+0002, which XML cannot store");
    assert_eq!(problem.record.as_deref(), Some("Heron"));
}

fn document() -> impl Strategy<Value = String> {
    let filler = prop::sample::select(vec![
        "",
        "",
        " ",
        "\n",
        "\n  ",
        "\r\n\t",
        "\n  ",
        "<!--c-->",
        "\n<!-- d\n -->\n",
        "<?p q?>",
        "x",
        " y ",
        "&amp;",
        "&#32;",
        "]]",
        "&gt;",
        "<![CDATA[<]]>",
        "é\n",
    ]);
    let attributes =
        prop::sample::select(vec!["", "", " k='1'", " k=\"'\"\n j='&lt;' ", " id='2'"]);
    let name = prop::sample::select(vec!["a", "b", "id", "name"]);
    let empty =
        (name.clone(), attributes.clone()).prop_map(|(name, more)| format!("<{name}{more}/>"));
    empty.prop_recursive(4, 24, 4, move |inner| {
        let content = prop::collection::vec((filler.clone(), inner), 0..4);
        (name.clone(), attributes.clone(), content, filler.clone()).prop_map(
            |(name, more, content, last)| {
                let content: String = content.iter().map(|(a, b)| format!("{a}{b}")).collect();
                format!("<{name}{more}>{content}{last}</{name} >")
            },
        )
    })
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_data_can_be_written_onto_any_template(text in document(), other in document()) {
        check_laws(Xml, &text, &other);
    }
}
