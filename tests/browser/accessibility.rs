//! Every page, for every reader: axe-core in both themes, a narrow phone, paper and calm motion.

use serde_json::json;

use crate::driver::Browser;

fn list_page_links() -> Vec<String> {
    let more = [
        "class?n=24&yes=10&classes=100",
        "lesson/survey?answer=shown",
        "rrt/test?n=x",
        "evidence/models?response=gone",
        "nowhere",
    ];
    let pages = reprise::tools::list_tool_metadata()
        .into_iter()
        .map(|listing| listing.route)
        .filter(|page| page != "rrt/test");
    pages
        .chain(more.map(str::to_owned))
        .chain(["rrt/test".to_owned(), "rrt/plan?view=present".to_owned()])
        .collect()
}

fn emulate_media(browser: &Browser, media: &str, feature: (&str, &str)) {
    browser.devtools(
        "Emulation.setEmulatedMedia",
        json!({ "media": media, "features": [{ "name": feature.0, "value": feature.1 }] }),
    );
}

fn resize_viewport(browser: &Browser, width: u32) {
    browser.devtools(
        "Emulation.setDeviceMetricsOverride",
        json!({ "width": width, "height": 740, "deviceScaleFactor": 1, "mobile": false }),
    );
}

fn find_violations(theme: &str, width: u32) -> Vec<String> {
    let browser = Browser::from_link("rrt/test?n=9");
    let axe = std::env::var("REPRISE_AXE").expect("run ./dev test, which installs axe-core");
    browser.devtools(
        "Runtime.evaluate",
        json!({ "expression": std::fs::read_to_string(axe).unwrap() }),
    );
    emulate_media(&browser, "", ("prefers-color-scheme", theme));
    resize_viewport(&browser, width);
    let check = "(async () => {
        document.querySelectorAll('details').forEach(fold => fold.open = true);
        await Promise.allSettled(document.getAnimations().map(animation => animation.finished));
        const { violations } = await axe.run({ runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'] });
        const faults = violations.map(({ id, nodes }) => `${id} at ${nodes[0].target}: ${nodes[0].failureSummary}`);
        const root = document.documentElement;
        return root.scrollWidth > root.clientWidth ? [...faults, `scrolls sideways to ${root.scrollWidth}`] : faults;
    })()";
    let faults_of = |link: String| {
        browser.navigate(&link);
        browser
            .evaluate(check)
            .as_array()
            .unwrap()
            .iter()
            .map(|fault| format!("{link}: {fault}"))
            .collect::<Vec<_>>()
    };
    list_page_links().into_iter().flat_map(faults_of).collect()
}

#[test]
fn axe_passes_in_light_theme_at_laptop_width() {
    assert_eq!(find_violations("light", 1366), [""; 0]);
}

#[test]
fn axe_passes_in_dark_theme_at_360_px() {
    assert_eq!(find_violations("dark", 360), [""; 0]);
}

#[test]
fn print_view_shows_results_and_slips_without_controls() {
    let browser = Browser::from_link("rrt/test");
    emulate_media(&browser, "print", ("prefers-color-scheme", "dark"));
    let count = |selector: &str| {
        browser.evaluate(&format!(
            "[...document.querySelectorAll('{selector}')].filter(one => one.offsetHeight).length"
        ))
    };
    assert!(count(".top-bar, .export, [type=range]") == 0 && count(".headline, [name=n]") == 2 && count("canvas") == 3);
    assert_eq!(
        browser.evaluate("getComputedStyle(document.body).backgroundColor"),
        "rgb(255, 255, 255)"
    );
    browser.navigate("class/respond");
    assert!(count(".slip") == 8 && count(".die") == 0);
}

#[test]
fn reduced_motion_skips_the_count_animation() {
    let browser = Browser::from_link("class");
    emulate_media(&browser, "", ("prefers-reduced-motion", "reduce"));
    browser.follow("10,000 classes");
    assert_eq!(browser.field("classes"), "10000");
}

#[test]
fn the_keyboard_alone_reaches_an_input_and_the_result_is_announced() {
    let browser = Browser::from_link("rrt/test");
    let press = |keys: &str| browser.block_on(browser.block_on(browser.client.active_element()).send_keys(keys));
    let tabs = (0..40)
        .take_while(|_| browser.evaluate("document.activeElement.name") != "yes")
        .map(|_| press("\u{e004}"))
        .count();
    browser.run_and_wait_for_result(|| press("9"));
    assert!(
        tabs < 40
            && browser
                .text("[role=status][aria-busy=false]")
                .starts_with("9 yes answers of 30")
    );
}
