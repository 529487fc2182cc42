//! The HTML report, in a real browser.

use serde_json::{Value, json};

use super::releases;
use crate::support::{Run, Scratch};

/// What the steps of a test can use.
const TOOLS: &str = r#"
    const one = (selector) => document.querySelector(selector);
    const all = (selector) => [...document.querySelectorAll(selector)];
    const texts = (selector) => all(selector).filter((it) => it.checkVisibility()).map((it) => it.textContent);
    const shown = () => texts(".record summary b");
    const toggle = (kind) => (one(`[data-filter=${kind}]`).click(), shown());
    const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    const search = (words) => {
        one("input").value = words;
        one("input").dispatchEvent(new Event("input"));
        return shown();
    };
"#;

/// The value of the JavaScript `expression` in the page that compares the two releases.
fn in_browser(scratch: &Scratch, flags: &[&str], expression: &str) -> Value {
    let page = scratch.run(&["diff", "v1", "v2", "--format", "html"]).exits(1).stdout;
    let answer = format!("encodeURIComponent(JSON.stringify({expression}))");
    let script = format!("<script>{TOOLS} document.body.dataset.answer = {answer};</script>");
    scratch.write("page.html", page + &script);
    let mut browser = scratch.command(&std::env::var("CHROMIUM").unwrap_or("chromium".into()));
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
    browser.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    browser.arg(format!("--user-data-dir={}", scratch.path("profile").display()));
    browser.args(is_root(scratch).then_some("--no-sandbox")).args(flags);
    let dom = Run::of(browser.arg("--dump-dom").arg(scratch.path("page.html"))).exits(0).stdout;
    let answer = dom.split("data-answer=\"").nth(1).expect("the script ran to its end");
    serde_json::from_slice(&percent_decoded(answer.split('"').next().unwrap())).unwrap()
}

/// Chromium's sandbox refuses to start as root.
fn is_root(scratch: &Scratch) -> bool {
    cfg!(unix) && Run::of(scratch.command("id").arg("-u")).stdout.trim() == "0"
}

fn percent_decoded(text: &str) -> Vec<u8> {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap().as_bytes().to_vec();
    for piece in pieces {
        bytes.push(u8::from_str_radix(&piece[..2], 16).unwrap());
        bytes.extend(piece[2..].bytes());
    }
    bytes
}

#[test]
#[ignore = "needs Chromium"]
fn filters_and_search_narrow_the_records_and_the_keyboard_reaches_them() {
    let steps = r#"{
        all: shown().length,
        removed: toggle("removed"),
        andAdded: toggle("added"),
        narrowed: search("MUHLBACH"),
        status: one("[role=status]").textContent,
        cleared: (press("Escape"), shown().length),
        breaking: toggle("breaking"),
        acrossMarks: (toggle("breaking"), search("logic (4) test")),
        headings: texts(".dataset h2 code"),
        nothing: search("no such words"),
        focus: (press("/"), document.activeElement.type),
    }"#;
    let expected = json!({
        "all": 9,
        "removed": ["the Old Barn", "Leech"],
        "andAdded": ["the Old Barn", "the mill race", "Leech", "Kingfisher"],
        "narrowed": ["the mill race"],
        "status": "Showing 1 of 9",
        "cleared": 9,
        "breaking": ["the Old Barn", "the scree slope", "Leech", "Lantern Moth"],
        "acrossMarks": ["Heron"],
        "headings": ["data/mentors.xml"],
        "nothing": [],
        "focus": "search",
    });
    assert_eq!(in_browser(&releases(), &[], steps), expected);
}

#[test]
#[ignore = "needs Chromium"]
fn markup_in_a_name_is_shown_and_not_obeyed() {
    let scratch = releases();
    let name =
        r#""><img src=x onerror="window.obeyed=1"></script><script>window.obeyed=1</script>"#;
    scratch.replace("v2/data/mentors.xml", "Lantern Moth", &name.replace('<', "&lt;"));
    scratch.replace("v2/data/mentors.xml", "<mentors>", "<mentors><!-- <img src=y> -->");
    let steps = r#"{
        found: search("onerror"),
        obeyed: "obeyed" in window,
        loaders: all("img, link, iframe, [src], [href]:not([href^='#'])").length,
        comment: (search(""), texts(".presentation ins")),
        unfolded: (one(".presentation summary").click(), texts(".presentation ins")),
    }"#;
    let expected = json!({
        "found": [name], "obeyed": false, "loaders": 0,
        "comment": [], "unfolded": ["<!-- <img src=y> -->"],
    });
    assert_eq!(in_browser(&scratch, &[], steps), expected);
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_follows_the_screen_and_the_colour_scheme() {
    let steps = r#"{
        sideBySide: one("del").getBoundingClientRect().right < one("del").closest("tr").lastChild.getBoundingClientRect().left,
        overflows: document.documentElement.scrollWidth > innerWidth,
        isDark: parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128,
    }"#;
    let scratch = releases();
    scratch.replace("v2/data/mentors.xml", "Lantern Moth", &"M".repeat(300));
    let desk = in_browser(&scratch, &["--window-size=1200,800"], steps);
    assert_eq!(desk, json!({ "sideBySide": true, "overflows": false, "isDark": false }));
    let flags = ["--window-size=500,800", "--blink-settings=preferredColorScheme=0"];
    let phone = in_browser(&scratch, &flags, steps);
    assert_eq!(phone, json!({ "sideBySide": false, "overflows": false, "isDark": true }));
}
