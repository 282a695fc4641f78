//! Fetching content, into our folder and never the install's.

use super::homes::{self, HEADLESS};
use super::install::{Install, Need};
use super::process;
use crate::os;
use crate::system::blocking;
use regex::Regex;
use reqwest::Url;
use spec::input::{is_name_of, shorten};
use spec::{Error, Result, error, fail};
use std::io::Write;
use std::path::Path;
use std::time::Duration;
use tempfile::NamedTempFile;

const LONGEST: Duration = Duration::from_secs(1800);
const LARGEST_FILE: usize = 2 << 30;

fn failed(error: impl std::fmt::Display) -> Error {
    error!(NotInstalled, "{error}")
}

/// A program is fetched from the site itself or not at all.
fn client() -> Result<reqwest::Client> {
    reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).timeout(LONGEST).build().map_err(failed)
}

async fn get(site: &Url, path: &str, downloads: &Path) -> Result<NamedTempFile> {
    let url = site.join(path).map_err(failed)?;
    let mut response = client()?.get(url.clone()).send().await.map_err(failed)?;
    if !response.status().is_success() {
        fail!(NotInstalled, "{url} answers {}", response.status());
    }
    let (mut file, mut size) =
        (std::fs::create_dir_all(downloads).and_then(|()| NamedTempFile::new_in(downloads)).map_err(failed)?, 0);
    while let Some(chunk) = response.chunk().await.map_err(failed)? {
        size += chunk.len();
        if size > LARGEST_FILE {
            fail!(NotInstalled, "{url} is over 2 GiB");
        }
        file.write_all(&chunk).map_err(failed)?;
    }
    Ok(file)
}

/// From the address that Zero-K's launcher uses.
pub async fn engine(site: &Url, version: &str, downloads: &Path) -> Result<()> {
    if !is_name_of(version, 60, ".-") || !version.starts_with(|c: char| c.is_ascii_digit()) {
        fail!(Invalid, "that is no version of an engine");
    }
    let packed = get(site, &format!("engine/{}/{version}.zip", os::PLATFORM), downloads).await?;
    let (downloads, folder) = (downloads.to_owned(), downloads.join("engine").join(os::PLATFORM).join(version));
    let unpack = move || {
        let staging = tempfile::tempdir_in(downloads)?;
        zip::ZipArchive::new(packed)?.extract(&staging)?;
        for program in
            [HEADLESS, "spring", homes::DOWNLOADER].map(|name| staging.path().join(homes::program_file(name)))
        {
            if program.exists() {
                os::make_runnable(&program)?;
            }
        }
        std::fs::create_dir_all(folder.with_file_name(""))?;
        std::fs::rename(&staging, folder)
    };
    blocking(|| unpack().map_err(failed)).await
}

/// The site's service names the file. It answers only without TLS, so no more than that name is taken from it.
pub async fn archive(site: &Url, need: &Need, downloads: &Path) -> Result<()> {
    let (Need::Engine(name) | Need::Game(name) | Need::Map(name)) = need;
    let mut service = site.join("ContentService.svc").map_err(failed)?;
    service.set_scheme("http").map_err(|()| failed("the content site is no web address"))?;
    let question = format!(
        r#"<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body><DownloadFile xmlns="http://tempuri.org/"><internalName>{}</internalName></DownloadFile></s:Body></s:Envelope>"#,
        name.replace('&', "&amp;").replace('<', "&lt;")
    );
    let request = client()?.post(service).header("Content-Type", "text/xml; charset=utf-8");
    let request = request.header("SOAPAction", "\"http://tempuri.org/IContentService/DownloadFile\"").body(question);
    let answer = request.send().await.map_err(failed)?.text().await.map_err(failed)?;
    let link = Regex::new(r"/content/(maps|games)/([\w][\w .+()'!-]*\.sd[7z])<").map_err(failed)?.captures(&answer);
    let (_, [folder, file]) = link.ok_or_else(|| failed(format!("{site} has no file for it")))?.extract();
    let fetched = get(site, &format!("content/{folder}/{file}"), downloads).await?;
    std::fs::create_dir_all(downloads.join(folder)).map_err(failed)?;
    fetched.persist(downloads.join(folder).join(file)).map(drop).map_err(failed)
}

pub async fn with_downloader(install: &Install, need: &Need) -> Result<()> {
    let program = install
        .downloader()
        .ok_or_else(|| error!(NotInstalled, "there is no pr-downloader beside the engine or on the PATH"))?;
    let (flag, name) = match need {
        Need::Engine(name) => ("--download-engine", name),
        Need::Game(name) => ("--download-game", name),
        Need::Map(name) => ("--download-map", name),
    };
    if name.starts_with('-') || name.contains(['/', '\\']) {
        fail!(Invalid, "that is no name of an archive");
    }
    let failed = |error: std::io::Error| error!(NotInstalled, "{}: {error}", program.display());
    let mut command = tokio::process::Command::from(process::private(&program, &install.downloads).map_err(failed)?);
    let proxies = std::env::vars_os().filter(|(name, _)| name.to_string_lossy().to_lowercase().ends_with("_proxy"));
    command.envs(proxies).arg("--filesystem-writepath").arg(&install.downloads).args([flag, name]).kill_on_drop(true);
    let output = tokio::time::timeout(LONGEST, command.output()).await.map_err(Into::into).flatten().map_err(failed)?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let last_words = shorten(said.lines().next_back().unwrap_or_default(), 300);
    output
        .status
        .success()
        .then_some(())
        .ok_or_else(|| error!(NotInstalled, "pr-downloader failed ({}): {last_words:?}", output.status))
}
