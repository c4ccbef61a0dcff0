//! What ten times the input costs, for each feature.

use crate::cases::Case;
use crate::features::{FEATURES, Feature, best_time};
use chamfer::{Spec, Stage};

const SIZES: [usize; 2] = [2_000, 20_000];

/// A kind of large shader: a line for the global scope and one for `main`, where `@` stands for a running number.
pub struct Shape {
    pub name: &'static str,
    global: &'static str,
    local: &'static str,
}

pub const SHAPES: &[Shape] = &[
    Shape { name: "statements", global: "", local: "sum += sin(x * @.0);" },
    Shape { name: "branches", global: "", local: "if (x > @.0) { float t; t = x * x; sum += t; }" },
    Shape { name: "functions", global: "float f@(float a) { return a * @.0; }", local: "sum += f@(x);" },
    Shape { name: "constants", global: "const float c@ = @.0;", local: "sum += x * c@;" },
    Shape { name: "macros", global: "#define M@(a) (a * @.0)", local: "sum += M@(x);" },
    Shape { name: "uniforms", global: "uniform vec2 u@;", local: "sum += x * u@[int(x)];" },
];

impl Shape {
    pub fn fragment_shader(&self, size: usize) -> String {
        let lines = |line: &str| (0..size).map(|number| line.replace('@', &number.to_string()) + "\n").collect();
        let (globals, locals): (String, String) = (lines(self.global), lines(self.local));
        let head = "#version 300 es\nprecision highp float;\nin float x;\nout float sum;";
        format!("{head}\n{globals}void main() {{\nsum = 0.0;\n{locals}}}\n")
    }

    fn case(&self, size: usize) -> Case {
        let vertex = "#version 300 es\nout float x;\nvoid main() { x = 1.0; gl_Position = vec4(x); }".to_owned();
        let shaders = vec![(Stage::Vertex, vertex), (Stage::Fragment, self.fragment_shader(size))];
        Case { spec: Spec::Gles3, shaders, context: Default::default() }
    }
}

/// Seconds and peak bytes on a new handle, since a handle keeps no storage after a very large shader.
fn cost(feature: &Feature, case: &Case) -> [f64; 2] {
    let run = || feature.run(&mut feature.compiler(case.spec), case);
    [best_time(run).as_secs_f64(), allocation_counter::measure(run).bytes_max as f64]
}

pub fn print_table() {
    println!("\nTen times the input, over {} kinds of shader\n", SHAPES.len());
    println!("| Feature | Time, in all | Time, worst | Memory, in all | Memory, worst |");
    println!("| --- | ---: | ---: | ---: | ---: |");
    let cases: Vec<[Case; 2]> = SHAPES.iter().map(|shape| SIZES.map(|size| shape.case(size))).collect();
    for feature in FEATURES {
        let costs: Vec<[[f64; 2]; 2]> = cases.iter().map(|pair| pair.each_ref().map(|it| cost(feature, it))).collect();
        let columns = [0, 1].map(|measure| {
            let total = |size: usize| costs.iter().map(|cost| cost[size][measure]).sum::<f64>();
            let ratios = costs.iter().map(|[small, large]| large[measure] / small[measure]).zip(SHAPES);
            let (worst, shape) = ratios.max_by(|first, second| first.0.total_cmp(&second.0)).expect("there are shapes");
            format!("{:.1}x | {worst:.1}x ({})", total(1) / total(0), shape.name)
        });
        println!("| {} | {} |", feature.name, columns.join(" | "));
    }
}
