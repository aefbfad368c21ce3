"""Label Studio's own projects, and connecting one."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from emolabel_backend.backend import Backend
from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.label_studio.linked_texts import own_gateway
from emolabel_backend.label_studio.mirror import project_uid
from emolabel_backend.studies.doctor import diagnose
from emolabel_backend.studies.orders import Order, place
from emolabel_backend.web.manager.links import own_address, see


def add_project_pages(routes: Blueprint, backend: Backend) -> None:
    @routes.get("/projects")
    def projects() -> str:
        gateway = own_gateway()
        found = [each for each in gateway.projects() if not each.is_of_a_study] if gateway else []
        return render_template(
            "manager/projects.html",
            projects={project_uid(each.id, each.created_at): each for each in reversed(found)},
            known=backend.directory.current().groups,
        )

    @routes.route("/projects/<int(max=999999999999):project_id>", methods=["GET", "POST"])
    def project(project_id: int) -> ResponseReturnValue:
        found = (own_gateway() or Gateway.from_environment()).project(project_id)
        if request.method == "POST" and not found.is_of_a_study:
            question = request.form.get("question", "").strip() or None
            arguments = {"project_id": project_id, "backend_url": own_address(), "question": question}
            order = Order(call="connect", arguments=arguments, title=f"Connect {found.title}")
            return see("order", order_id=place(backend.store, order, request.form.get("occasion", "")))
        return render_template("manager/project.html", project=found, checks=list(diagnose(own_address(), project_id)))
