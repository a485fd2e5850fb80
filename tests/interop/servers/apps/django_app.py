"""A small Django REST API, with the document that drf-spectacular derives."""

import tempfile
from pathlib import Path

import django
from django.conf import settings

folder = tempfile.TemporaryDirectory()
settings.configure(
    SECRET_KEY="only for tests",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    USE_TZ=True,
    TIME_ZONE="Europe/Berlin",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": Path(folder.name) / "db.sqlite3"}},
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    INSTALLED_APPS=[
        "django.contrib.auth",
        "django.contrib.contenttypes",
        "rest_framework",
        "rest_framework.authtoken",
        "drf_spectacular",
    ],
    REST_FRAMEWORK={
        "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
        "DEFAULT_AUTHENTICATION_CLASSES": [
            "rest_framework.authentication.TokenAuthentication",
            "rest_framework.authentication.SessionAuthentication",
        ],
        "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
        "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
        "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
        "PAGE_SIZE": 10,
    },
    SPECTACULAR_SETTINGS={
        "TITLE": "django-client",
        "VERSION": "1.0.0",
        "SERVE_INCLUDE_SCHEMA": False,
        "COMPONENT_SPLIT_REQUEST": True,
    },
)
django.setup()

# These modules read the settings as they are imported.
from django.contrib.auth.models import User
from django.core.asgi import get_asgi_application
from django.core.management import call_command
from django.db import connection, models
from django.http import FileResponse, StreamingHttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework import pagination, renderers, routers, serializers, viewsets
from rest_framework.authtoken.views import obtain_auth_token
from rest_framework.decorators import action
from rest_framework.request import Request

settings.MEDIA_ROOT = folder.name


class Book(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft"
        PUBLISHED = "published"

    title = models.CharField(max_length=100)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    price = models.DecimalField(max_digits=8, decimal_places=2)
    published_on = models.DateField(null=True)
    cover = models.FileField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        app_label = "shop"
        ordering = ["id"]


class Item(models.Model):
    """The numbers from 1 to 25, which no test changes."""

    class Meta:
        app_label = "shop"
        ordering = ["id"]


class BookSerializer(serializers.ModelSerializer):
    class Meta:
        model = Book
        fields = "__all__"


class ItemSerializer(serializers.ModelSerializer):
    class Meta:
        model = Item
        fields = "__all__"


class FileRenderer(renderers.JSONRenderer):
    media_type = "application/octet-stream"


class LinesRenderer(renderers.JSONRenderer):
    media_type = "application/x-ndjson"


class Books(viewsets.ModelViewSet):
    queryset = Book.objects.all()
    serializer_class = BookSerializer

    @extend_schema(responses=bytes)
    @action(detail=True, renderer_classes=[FileRenderer])
    def cover(self, request: Request, pk: str) -> FileResponse:
        return FileResponse(self.get_object().cover.open())

    @action(detail=False, renderer_classes=[LinesRenderer])
    def export(self, request: Request) -> StreamingHttpResponse:
        books = self.get_serializer(self.get_queryset(), many=True).data
        lines = (LinesRenderer().render(book) + b"\n" for book in books)
        return StreamingHttpResponse(lines, content_type=LinesRenderer.media_type)


class ItemsByPage(viewsets.ReadOnlyModelViewSet):
    queryset = Item.objects.all()
    serializer_class = ItemSerializer


class ItemsByOffset(ItemsByPage):
    pagination_class = pagination.LimitOffsetPagination


class IdCursor(pagination.CursorPagination):
    ordering = "id"


class ItemsByCursor(ItemsByPage):
    pagination_class = IdCursor


router = routers.SimpleRouter()
router.register("api/books", Books)
router.register("api/by-page", ItemsByPage, "by-page")
router.register("api/by-offset", ItemsByOffset, "by-offset")
router.register("api/by-cursor", ItemsByCursor, "by-cursor")
urlpatterns = [
    *router.urls,
    path("api/login/", obtain_auth_token),
    path("api/schema/", SpectacularAPIView.as_view()),
]

call_command("migrate", verbosity=0)
with connection.schema_editor() as editor:
    editor.create_model(Book)
    editor.create_model(Item)
Item.objects.bulk_create(Item() for _ in range(25))
User.objects.create_user("tester", password="test-password")

app = get_asgi_application()
