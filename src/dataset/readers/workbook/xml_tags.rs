//! Streams the tags of one XML part of an archive.

use std::borrow::Cow;
use std::io::{self, BufReader, Read, Seek};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::stats::pace::Pace;

/// A few milliseconds of scanning.
const EVENTS_PER_YIELD: u64 = 1 << 15;

/// Names have no namespace prefix. An empty element is a start followed by an end.
pub(super) enum XmlEvent<'a> {
    Start(Tag<'a>),
    Text(&'a str),
    End(&'a str),
}

pub(super) struct Tag<'a>(&'a BytesStart<'a>);

impl<'a> Tag<'a> {
    pub fn name(&self) -> &'a str {
        self.0.local_name().into_inner()
    }

    /// The escaped value of the attribute `name`, in any namespace.
    pub fn get_attribute(&self, name: &str) -> Option<Cow<'a, str>> {
        let mut attributes = self.0.attributes();
        let attribute = attributes
            .with_checks(false)
            .map_while(Result::ok)
            .find(|attribute| attribute.key.local_name().into_inner() == name)?;
        Some(attribute.value)
    }

    pub fn get_integer(&self, name: &str) -> Option<u32> {
        self.get_attribute(name)?.parse().ok()
    }

    pub fn has_flag(&self, name: &str) -> bool {
        matches!(self.get_attribute(name).as_deref(), Some("1" | "true"))
    }
}

/// Calls `visit` for each tag and text of the part at `path`.
pub(super) async fn visit_events(
    archive: &mut ZipArchive<impl Read + Seek>,
    path: &str,
    pace: &impl Pace,
    mut visit: impl FnMut(XmlEvent<'_>),
) -> io::Result<()> {
    let mut reader = Reader::from_reader(BufReader::new(archive.by_name(path)?));
    reader.config_mut().expand_empty_elements = true;
    // `calamine` validates the same part.
    reader.config_mut().check_end_names = false;
    let mut buffer = Vec::new();
    for event_count in 1_u64.. {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(io::Error::other)? {
            Event::Start(start) => visit(XmlEvent::Start(Tag(&start))),
            Event::Text(text) => visit(XmlEvent::Text(text.trim_ascii())),
            Event::End(end) => visit(XmlEvent::End(end.local_name().into_inner())),
            Event::Eof => break,
            _ => {}
        }
        if event_count.is_multiple_of(EVENTS_PER_YIELD) {
            pace.yield_progress(0.0).await;
        }
    }
    Ok(())
}

/// Calls `visit` for each start tag of the part at `path`.
pub(super) async fn visit_tags(
    archive: &mut ZipArchive<impl Read + Seek>,
    path: &str,
    pace: &impl Pace,
    mut visit: impl FnMut(&Tag<'_>),
) -> io::Result<()> {
    visit_events(archive, path, pace, |event| {
        if let XmlEvent::Start(tag) = event {
            visit(&tag);
        }
    })
    .await
}
