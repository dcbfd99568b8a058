from tests.support import sample


def test_labelling_roles_from_the_menu(start, tmp_path):
    user = start(sample("roles.gold"))
    user.session.preferences.export_folder = str(tmp_path)
    user.menu("Tools", "Label Roles").type(str(sample("roles.train"))).press("Return")
    assert user.session.current.workspace.names == ["roles-labelled"]
    assert "Labeller:" in user.press("N", "Shift+I").window.bar.details.explanation.toPlainText()
