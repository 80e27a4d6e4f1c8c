//! The page.

fn main() {
    reprise::ui::mount();
}
