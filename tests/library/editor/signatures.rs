use super::Fixture;

/// The active signature, with its active parameter in brackets, and how many there are.
fn active(text: &str) -> Option<(String, usize)> {
    let fixture = Fixture::fragment(text);
    let help = fixture.analysis().signatures(fixture.cursor)?;
    let signature = &help.signatures[help.active_signature];
    let mut label = signature.label.clone();
    if let Some(parameter) = signature.parameters.get(help.active_parameter) {
        label.insert(parameter.end, '>');
        label.insert(parameter.start, '<');
    }
    Some((label, help.signatures.len()))
}

#[test]
fn the_arguments_so_far_choose_the_overload() {
    let of = |call: &str| {
        let functions = "void f(bool a);\nvoid f(bool a) {}\nvoid f(bool, bvec2) {}\nvoid f(bvec3 a, out bool b) {}";
        active(&format!("{functions}\nvoid main() {{ {call}\n}}")).unwrap()
    };
    assert_eq!(of("f($"), ("void f(<bool a>)".to_owned(), 3));
    assert_eq!(of("f(1 < 2, $").0, "void f(bool, <bvec2>)");
    assert_eq!(of("f(bvec3(true, true, false), $);").0, "void f(bvec3 a, <out bool b>)");
    assert_eq!(of("f(tr$ue, bvec2(true));").0, "void f(<bool>, bvec2)");
    assert_eq!(of("f(true, (bvec2(true, $").0, "void f(bool, <bvec2>)");
}

#[test]
fn builtins_have_the_overloads_of_the_version() {
    let (label, count) = active("void main() { abs(mix(vec3(0), vec3(1), $").unwrap();
    assert_eq!((label.as_str(), count), ("vec3 mix(vec3, vec3, <vec3>)", 11));
    let lookup = active("uniform samplerCube s; void main() { texture(s, vec3(0), $ }");
    assert_eq!(lookup.unwrap().0, "vec4 texture(samplerCube, vec3, <float bias>)");
}

#[test]
fn structures_and_macros_have_signatures() {
    assert_eq!(active("struct S { bool a, b; }; S s = S(true, $").unwrap().0, "S(bool a, <bool b>)");
    assert_eq!(active("#define F(x, y) x\nint a = F(1, $").unwrap().0, "F(x, <y>)");
    assert_eq!(active("#define A abs($\n").unwrap().0, "float abs(<float>)");
}

#[test]
fn there_is_none_outside_a_call() {
    for text in
        ["int a = abs(1)$;", "void f($) {}", "void main() { abs(1; $ }", "int a = abs(/* $ */", "int a; int b = a($"]
    {
        assert_eq!(active(text), None, "{text}");
    }
}
