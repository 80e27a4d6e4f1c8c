//! The small worker of the home page.

fn main() {
    reprise::runtime::worker::serve(
        reprise::tools::HOME_TOOLS,
        reprise::tools::list_tool_metadata(),
        &[],
        None,
    );
}
