//! The base URL of shared links: this copy's own or, if other devices cannot reach it, that of a hosted copy.

use std::net::Ipv4Addr;

use leptos::prelude::*;
use web_sys::Url;

use super::reactive::create_memo;
use super::theme::get_local_storage;
use crate::link::Link;

const STORAGE_KEY: &str = "reprise-hosted-copy";

/// Which devices can open a URL.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reachability {
    Network,
    Loopback,
    /// The scheme is neither `http` nor `https`, as with `file`.
    NotServed,
}

fn get_reachability(url: &Url) -> Reachability {
    if !matches!(url.protocol().as_str(), "http:" | "https:") {
        return Reachability::NotServed;
    }
    let hostname = url.hostname();
    let hostname = hostname.trim_end_matches('.');
    let is_local_ipv4 = hostname
        .parse::<Ipv4Addr>()
        .is_ok_and(|ip| ip.is_loopback() || ip.is_unspecified());
    let is_local_name = matches!(hostname, "localhost" | "[::1]" | "[::]") || hostname.ends_with(".localhost");
    if is_local_ipv4 || is_local_name {
        Reachability::Loopback
    } else {
        Reachability::Network
    }
}

/// Omits the credentials, query and fragment of `url`, any of which can hold an access token.
fn format_base_url(url: &Url) -> String {
    format!("{}{}", url.origin(), url.pathname())
}

fn get_page_url() -> Url {
    let href = window().location().href().unwrap_or_default();
    Url::new(&href).expect("location.href is an absolute URL")
}

fn parse_hosted_url(text: &str) -> Result<String, &'static str> {
    const NOT_HTTP: &str = "Enter a full web address that begins with https:// or http://.";
    let url = Url::new(text).map_err(|_| NOT_HTTP)?;
    match get_reachability(&url) {
        Reachability::Network => Ok(format_base_url(&url)),
        Reachability::Loopback => Err("That address is localhost, which phones cannot open. Enter a network address."),
        Reachability::NotServed => Err(NOT_HTTP),
    }
}

fn read_stored_url() -> Option<String> {
    let stored = get_local_storage()?.get_item(STORAGE_KEY).ok()??;
    parse_hosted_url(&stored).ok()
}

#[derive(Clone, Copy)]
pub struct HostedCopy {
    url: RwSignal<Option<String>>,
    /// Of this copy. Only the fragment of its URL changes while it is open.
    reachability: Reachability,
    own_url: StoredValue<String>,
}

impl HostedCopy {
    pub fn new() -> Self {
        let page_url = get_page_url();
        Self {
            url: RwSignal::new(read_stored_url()),
            reachability: get_reachability(&page_url),
            own_url: StoredValue::new(format_base_url(&page_url)),
        }
    }

    fn set_url(self, hosted_url: Option<String>) {
        // Without storage, the URL lasts until the page is reloaded.
        if let Some(storage) = get_local_storage() {
            let _ = match &hosted_url {
                Some(url) => storage.set_item(STORAGE_KEY, url),
                None => storage.remove_item(STORAGE_KEY),
            };
        }
        self.url.set(hosted_url);
    }

    /// The URL that precedes the fragment of a shared link, or `None` for a file with no hosted copy. Reactive.
    pub fn get_base_url(self) -> Option<String> {
        match self.reachability {
            Reachability::Network => Some(self.own_url.get_value()),
            Reachability::Loopback => Some(self.url.get().unwrap_or_else(|| self.own_url.get_value())),
            Reachability::NotServed => self.url.get(),
        }
    }

    /// Whether shared links open on another device. Reactive.
    pub fn is_shareable(self) -> bool {
        self.reachability == Reachability::Network || self.url.get().is_some()
    }

    /// The URL of `link` for sharing. For a file with no hosted copy it is the fragment alone. Reactive.
    pub fn build_url(self, link: &Link) -> String {
        format!("{}{link}", self.get_base_url().unwrap_or_default())
    }

    pub fn derive_url(self, link: Link) -> Memo<String> {
        create_memo(move || self.build_url(&link))
    }
}

/// A warning and an input for the URL of a hosted copy. Renders nothing if this copy is on a network.
#[component]
pub fn HostedCopyForm() -> AnyView {
    let hosted_copy = expect_context::<HostedCopy>();
    let warning = match hosted_copy.reachability {
        Reachability::Network => return ().into_any(),
        Reachability::Loopback => "Phones cannot open this code or link, because Reprise is running on localhost.",
        Reachability::NotServed => "Phones cannot open a code or link from here, because Reprise is open as a file.",
    };
    let input = NodeRef::<leptos::html::Input>::new();
    let error = RwSignal::new(None::<&'static str>);
    let apply_input = move || {
        let Some(input) = input.get_untracked() else { return };
        let text = input.value();
        let parsed = if text.trim().is_empty() {
            Ok(None)
        } else {
            parse_hosted_url(&text).map(Some)
        };
        error.set(parsed.as_ref().err().copied());
        if let Ok(hosted_url) = parsed {
            hosted_copy.set_url(hosted_url);
        }
    };
    // A sandboxed frame blocks the submit event, so this is not a <form>.
    view! {
        <div class="hosted-copy" class:unshareable=move || !hosted_copy.is_shareable() on:click=|event| event.stop_propagation()>
            <span role="status">
                {move || if hosted_copy.is_shareable() { "Codes and links point to the hosted copy." } else { warning }}
            </span>
            <label>
                "Address of a hosted copy"
                <input
                    node_ref=input
                    type="text"
                    inputmode="url"
                    autocapitalize="off"
                    spellcheck="false"
                    placeholder="https://example.org/reprise/"
                    aria-invalid=move || error.read().is_some().to_string()
                    prop:value=move || hosted_copy.url.get().unwrap_or_default()
                    on:change=move |_| apply_input()
                    on:paste=|event| event.stop_propagation()
                />
            </label>
            <button type="button" on:click=move |_| apply_input()>"Use"</button>
            {move || error.get().map(|message| view! { <span class="error" role="alert">{message}</span> })}
        </div>
    }
    .into_any()
}
