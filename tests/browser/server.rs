//! A static file server on loopback, which serves a directory under a sub-path as a host would.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use tiny_http::{Header, Response, Server};

pub const SUB_PATH: &str = "/some/course/";

pub struct StaticServer {
    server: Arc<Server>,
    /// `None` makes every request fail.
    pub root_directory: Arc<Mutex<Option<PathBuf>>>,
    /// The path of each request so far.
    pub requests: Arc<Mutex<Vec<String>>>,
    /// Whether the directory's URL serves `index.html`.
    pub has_directory_index: Arc<AtomicBool>,
    /// Whether responses have `Access-Control-Allow-Origin: *`.
    pub allows_cors: Arc<AtomicBool>,
}

pub fn get_dist_directory() -> PathBuf {
    let dist = Path::new(env!("CARGO_MANIFEST_DIR")).join("dist");
    assert!(
        dist.join("index.html").is_file(),
        "there is no built site: run ./dev test"
    );
    dist
}

impl StaticServer {
    pub fn new() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let host = Self {
            server: server.clone(),
            root_directory: Arc::new(Mutex::new(Some(get_dist_directory()))),
            requests: Arc::default(),
            has_directory_index: Arc::new(AtomicBool::new(true)),
            allows_cors: Arc::default(),
        };
        let has_directory_index = host.has_directory_index.clone();
        let allows_cors = host.allows_cors.clone();
        let directory = host.root_directory.clone();
        let requests = host.requests.clone();
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let path = request.url().split('?').next().unwrap().to_owned();
                requests.lock().unwrap().push(path.clone());
                let index_name = if has_directory_index.load(Ordering::Relaxed) {
                    "index.html"
                } else {
                    ""
                };
                let name = path
                    .strip_prefix(SUB_PATH)
                    .map(|name| if name.is_empty() { index_name } else { name });
                let bytes = name.and_then(|name| std::fs::read(directory.lock().unwrap().as_ref()?.join(name)).ok());
                let media_type = match name.and_then(|name| name.rsplit('.').next()) {
                    Some("html") => "text/html",
                    Some("js") => "text/javascript",
                    Some("css") => "text/css",
                    _ => "application/octet-stream",
                };
                let status = if bytes.is_some() { 200 } else { 404 };
                let mut response = Response::from_data(bytes.unwrap_or_default()).with_status_code(status);
                if allows_cors.load(Ordering::Relaxed) {
                    response.add_header(Header::from_bytes("Access-Control-Allow-Origin", "*").unwrap());
                }
                let _ = request.respond(response.with_header(Header::from_bytes("Content-Type", media_type).unwrap()));
            }
        });
        host
    }

    pub fn url(&self) -> String {
        format!("http://{}{SUB_PATH}", self.server.server_addr())
    }
}

impl Drop for StaticServer {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
