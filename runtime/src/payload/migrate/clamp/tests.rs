use super::*;

#[test]
fn text_is_cut_at_a_whole_character() {
    let mut name = String::from("Zoë");
    text(&mut name, 3);
    assert_eq!(name, "Zo");
}

#[test]
fn a_quantised_float_lands_on_a_step_inside_the_range() {
    let tens = Quantize { min: 0.0, max: 160.0, inclusive: false, bits: 4 };
    let mut value = 150.0;
    f32(&mut value, Range::Float { min: 0.0, max: 58.0, inclusive: true }, Some(&tens));
    assert_eq!(value, 50.0);
}

#[test]
fn nan_becomes_the_value_nearest_zero() {
    let mut value = f64::NAN;
    f64(&mut value, Range::Float { min: 1.0, max: 2.0, inclusive: true }, None);
    assert_eq!(value, 1.0);
}
