use super::{Editor, VERTEX, assert_none, range, span};
use lsp_server::Message;
use serde_json::{Value, json};

#[test]
fn it_ends_as_the_protocol_asks() {
    let mut editor = Editor::new(&[]);
    assert_eq!(editor.greeting["serverInfo"]["name"], "chamfer");
    assert_eq!(editor.request("shutdown", Value::Null), Value::Null);
    assert_eq!(editor.try_request("textDocument/hover", Value::Null).unwrap_err().code, -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));

    let mut editor = Editor::new(&[]);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

#[test]
fn a_wrong_message_gets_an_error_and_the_server_goes_on() {
    let mut editor = Editor::new(&[]);
    assert_eq!(editor.try_request("textDocument/rename", json!({})).unwrap_err().code, -32601);
    assert_eq!(editor.try_request("textDocument/hover", json!({ "position": 3 })).unwrap_err().code, -32602);
    editor.notify("textDocument/didOpen", json!({}));
    editor.replace("never-opened.vert", VERTEX);
    let mut cursor = editor.open("a.vert", VERTEX);
    cursor["position"] = json!({ "line": u32::MAX, "character": u32::MAX });
    assert_eq!(editor.request("textDocument/hover", cursor.clone()), Value::Null);
    cursor["textDocument"]["uri"] = editor.uri("missing.vert").into();
    assert_eq!(editor.request("textDocument/definition", cursor), Value::Null);
}

#[test]
fn diagnostics_come_unasked_with_the_version_of_their_text() {
    let mut editor = Editor::new(&[]);
    editor.open("a.vert", VERTEX);
    assert_none(&editor.diagnostics("a.vert"));
    editor.change("a.vert", json!([{ "range": range(0, 0, 0), "text": " " }]));
    let Message::Notification(published) = editor.receive() else { panic!("it is no notification") };
    assert_eq!(published.params, json!({ "uri": editor.uri("a.vert"), "version": 1, "diagnostics": [] }));
}

#[test]
fn columns_count_in_the_encoding_that_was_agreed() {
    let cases =
        [(json!([]), "utf-16", 11), (json!(["x", "utf-8", "utf-16"]), "utf-8", 16), (json!(["utf-32"]), "utf-32", 10)];
    for (offered, agreed, width) in cases {
        let mut editor = Editor::with_capabilities(&[], json!({ "general": { "positionEncodings": offered } }));
        assert_eq!(editor.greeting["capabilities"]["positionEncoding"], agreed);
        let mut cursor = editor.open("a.vert", "uniform vec4 a;\r\nvoid main() { gl_Position =\r/* é光🎨 */ b; }");
        assert_eq!(editor.diagnostics("a.vert"), [format!("2:{width}-2:{} undeclared identifier `b`", width + 1)]);
        editor.change("a.vert", json!([{ "range": range(2, width, width + 1), "text": "a" }]));
        assert_none(&editor.diagnostics("a.vert"));
        cursor["position"] = json!({ "line": 2, "character": width });
        assert_eq!(span(&editor.request("textDocument/hover", cursor)["range"]), span(&range(2, width, width + 1)));
    }
}

#[test]
fn the_changes_of_one_message_build_on_each_other() {
    let mut editor = Editor::new(&[]);
    editor.open("a.vert", VERTEX);
    editor.change(
        "a.vert",
        json!([{ "range": range(0, 13, 14), "text": "\n" }, { "range": range(1, 14, 999), "text": "b; }" }]),
    );
    assert_eq!(editor.diagnostics("a.vert"), ["1:14-1:15 undeclared identifier `b`"]);
}

#[test]
fn a_byte_order_mark_is_no_mistake_and_moves_nothing() {
    let mut editor = Editor::new(&[]);
    editor.open("a.vert", "\u{FEFF}void main() { b; }");
    assert_eq!(editor.diagnostics("a.vert"), ["0:15-0:16 undeclared identifier `b`"]);
}

#[test]
fn a_buffer_that_is_no_file_is_checked() {
    let mut editor = Editor::new(&[]);
    editor.open("untitled:Untitled-1", "void main() { gl_Position = b; }");
    assert_eq!(editor.diagnostics("untitled:Untitled-1"), ["0:28-0:29 undeclared identifier `b`"]);
}

#[test]
fn columns_are_right_far_into_a_line() {
    let mut editor = Editor::new(&[]);
    for filler in ["aa", "éa", "🎨"] {
        editor.open("a.vert", &format!("\n/*{}*/void main() {{ b; }}", filler.repeat(500)));
        assert_eq!(editor.diagnostics("a.vert"), ["1:1018-1:1019 undeclared identifier `b`"]);
    }
}
