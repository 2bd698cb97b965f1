"""The model of docs/cloth.md in other tools. Each module offers FORMS and start(scene, form)."""
