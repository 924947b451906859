//! The views of a derived root.

use savewright::{ErrorKind, Save, view};
use savewright_derive_tests::game::{Game, Letter, Mode, Node, Order};

#[test]
fn a_view_has_the_schemas_names_and_leads_back_to_the_games_types() -> Result<(), savewright::Error>
{
    let mut game = Game::from_json("{}")?;
    game.scores.insert("a".into(), vec![Box::new(Node { id: 7, next: None })]);
    game.orders.push(Order::Wait { key: 'w', left: 0.0 });
    let bytes = savewright::to_bytes(&game)?;

    let file = view::from_bytes::<Game>(&bytes)?;
    let world = file.root();
    assert_eq!((world.title()?, world.lives()?, world.facing()?.0), ("New game", 3, 90.0));
    assert_eq!(world.to_owned()?, game);

    let node = world.scores()?.get("a")?.unwrap().get(0)?.unwrap();
    let node: Node = view::thaw(node.to_owned()?)?;
    assert_eq!(node, Node { id: 7, next: None });
    assert_eq!(view::thaw::<Mode>(world.mode()?)?, Mode::Hard);
    assert_eq!(view::thaw::<Vec<Order>>(world.orders()?.to_owned()?)?, game.orders);

    let error = view::thaw::<Letter>(world.facing()?).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::SchemaMismatch);
    Ok(())
}
