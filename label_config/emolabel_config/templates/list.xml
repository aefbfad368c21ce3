{% extends "screen.xml" %}
{% block style %}{% include "list.css" %}{% endblock %}
{% block other %}
{% if ranks %}
{% include "other.xml" %}
{% endif %}
{% endblock %}
