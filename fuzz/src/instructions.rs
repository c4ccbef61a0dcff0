//! Edits that keep to whole instructions of SPIR-V, so that many edited modules get past their index.

use fastrand::Rng;

const HEADER_WORDS: usize = 5;
const EXTREMES: [u32; 6] = [0, 1, 255, 65_536, i32::MAX as u32, u32::MAX];

/// `module`, in little-endian words, with up to three edits.
pub fn edit_instructions(module: &[u8], seed: u32) -> Vec<u8> {
    let words: Vec<u32> = module.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect();
    let (header, mut rest) = words.split_at(words.len().min(HEADER_WORDS));
    let mut instructions = Vec::new();
    while let Some(first) = rest.first() {
        let (instruction, after) = rest.split_at((first >> 16).clamp(1, rest.len() as u32) as usize);
        instructions.push(instruction.to_vec());
        rest = after;
    }
    let mut random = Rng::with_seed(seed.into());
    for _ in 0..random.u8(1..=3) {
        edit_once(&mut instructions, &mut random);
    }
    let with_length = |mut instruction: Vec<u32>| {
        instruction[0] = (instruction.len() as u32) << 16 | instruction[0] & 0xFFFF;
        instruction
    };
    header.iter().copied().chain(instructions.into_iter().flat_map(with_length)).flat_map(u32::to_le_bytes).collect()
}

fn edit_once(instructions: &mut Vec<Vec<u32>>, random: &mut Rng) -> Option<()> {
    let (position, elsewhere) = (random.choice(0..instructions.len())?, random.usize(..instructions.len()));
    let other = instructions[elsewhere].clone();
    let (own, foreign) = (&mut instructions[position], *random.choice(&other)?);
    let operand = random.choice(1..own.len());
    match random.u8(..12) {
        // Related opcodes have neighbouring numbers, and so have the ids of what is in scope.
        0 | 1 => own[0] = own[0].wrapping_add_signed(random.i32(-8..=8)),
        2..=4 => own[operand?] = own[operand?].wrapping_add_signed(random.i32(-4..=4)),
        5 => own[operand?] = foreign,
        6 => own[operand?] = random.choice(EXTREMES)?,
        7 => own[0] = other[0],
        8 => own.push(foreign),
        9 => _ = own.remove(operand?),
        10 => drop(instructions.remove(position)),
        _ => instructions.swap(position, elsewhere),
    }
    Some(())
}
