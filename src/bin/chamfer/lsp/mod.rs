//! `chamfer lsp`: the language server, over standard input and output. `docs/editors.md` says what it does.
//!
//! It is a view of `chamfer::project` and `chamfer::editor`, and works on one thread, a message at a time.

mod buffers;
mod client;
mod diagnostics;
mod positions;
mod queries;
mod shaders;
mod workspace;

use client::Client;
use diagnostics::Publisher;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::{LspNotificationMethod as Event, LspRequestMethod as Question};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::io;
use std::process::ExitCode;
use workspace::Workspace;

/// Returns when the client says `exit`, or goes away.
pub fn serve() -> io::Result<ExitCode> {
    let (connection, threads) = Connection::stdio();
    let (id, parameters) = connection.initialize_start().map_err(io::Error::other)?;
    let client = Client::new(&parameters);
    connection.initialize_finish(id, client.greeting()).map_err(io::Error::other)?;
    let workspace = Workspace::new(&client)?;
    let was_shut_down = Server { connection, client, workspace, publisher: Publisher::default() }.run()?;
    threads.join()?;
    // The protocol asks for 1 after an `exit` that no `shutdown` came before.
    Ok(if was_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

struct Server {
    connection: Connection,
    client: Client,
    workspace: Workspace,
    publisher: Publisher,
}

impl Server {
    fn run(mut self) -> io::Result<bool> {
        if self.client.watches_files {
            let options = json!({ "watchers": [{ "globPattern": "**/*" }] });
            let watch =
                json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options });
            let method = Question::ClientRegisterCapability.to_string();
            self.send(Request::new(0.into(), method, json!({ "registrations": [watch] })))?;
        }
        let mut is_shut_down = false;
        while let Some(message) = self.next_message()? {
            match message {
                Message::Request(Request { id, .. }) if is_shut_down => {
                    self.send(Response::new_err(id, ErrorCode::InvalidRequest as i32, "shut down".to_owned()))?;
                }
                Message::Request(request) => {
                    is_shut_down = request.method == Question::Shutdown.as_str();
                    self.publish()?;
                    let response = self.answer(request);
                    self.send(response)?;
                }
                Message::Notification(Notification { method, .. }) if method == Event::Exit.as_str() => break,
                Message::Notification(Notification { method, params }) => {
                    if let Err(error) = self.take_note(&method, params) {
                        crate::terminal::say(&format!("error: cannot read `{method}`: {error}"));
                    }
                }
                Message::Response(_) => {}
            }
        }
        Ok(is_shut_down)
    }

    /// Checks only once no message is waiting, so that a burst of keystrokes costs one check.
    fn next_message(&mut self) -> io::Result<Option<Message>> {
        if let Ok(message) = self.connection.receiver.try_recv() {
            return Ok(Some(message));
        }
        self.publish()?;
        Ok(self.connection.receiver.recv().ok())
    }

    fn publish(&mut self) -> io::Result<()> {
        if self.workspace.check() {
            for parameters in self.publisher.update(&self.workspace) {
                self.send(Notification::new(Event::TextDocumentPublishDiagnostics.to_string(), parameters))?;
            }
        }
        Ok(())
    }

    fn send(&self, message: impl Into<Message>) -> io::Result<()> {
        self.connection.sender.send(message.into()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn take_note(&mut self, method: &str, parameters: Value) -> serde_json::Result<()> {
        use serde_json::from_value;
        match Event::from(method) {
            Event::TextDocumentDidOpen => self.workspace.open(from_value(parameters)?),
            Event::TextDocumentDidChange => self.workspace.edit(from_value(parameters)?),
            Event::TextDocumentDidClose => self.workspace.close(from_value(parameters)?),
            Event::TextDocumentDidSave => self.workspace.forget_checks(),
            Event::WorkspaceDidChangeWatchedFiles => self.workspace.notice_changes(from_value(parameters)?),
            _ => {}
        }
        Ok(())
    }

    fn answer(&mut self, request: Request) -> Response {
        let Server { client, workspace, publisher, .. } = self;
        match Question::from(request.method.as_str()) {
            Question::TextDocumentHover => reply(request, |at| queries::hover(workspace, client, &at)),
            Question::TextDocumentDefinition => reply(request, |at| queries::definition(workspace, &at)),
            Question::TextDocumentReferences => reply(request, |at| queries::references(workspace, &at)),
            Question::TextDocumentCompletion => reply(request, |at| queries::completion(workspace, &at)),
            Question::TextDocumentSignatureHelp => reply(request, |at| queries::signatures(workspace, client, &at)),
            Question::TextDocumentDocumentSymbol => reply(request, |of| queries::symbols(workspace, client, &of)),
            Question::TextDocumentCodeAction => reply(request, |at| publisher.quick_fixes(workspace, &at)),
            Question::Shutdown => Response::new_ok(request.id, ()),
            _ => {
                let message = format!("chamfer does not answer `{}`", request.method);
                Response::new_err(request.id, ErrorCode::MethodNotFound as i32, message)
            }
        }
    }
}

fn reply<P: DeserializeOwned, R: Serialize>(request: Request, answer: impl FnOnce(P) -> R) -> Response {
    match serde_json::from_value(request.params) {
        Ok(parameters) => Response::new_ok(request.id, answer(parameters)),
        Err(error) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()),
    }
}
