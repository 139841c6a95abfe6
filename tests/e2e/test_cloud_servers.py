"""PostgreSQL and Vault: real servers, whose providers have no type in the catalog."""

import json

import pytest
from harness import cloud

FRESH = {"lifecycle": {"adopt": False}}
THEIRS, OURS = (f'path "{name}/*" {{ capabilities = ["read"] }}' for name in ("theirs", "ours"))


def has_role(server, name):
    return server.sql(f"select count(*) from pg_roles where rolname = '{name}'") == "1"


def test_postgres_objects_are_adopted_or_created_and_data_is_kept(graft, postgres):
    postgres.sql("create role present login; create schema legacy; create table legacy.orders as select 7 as n")
    source = graft.stack_on(
        postgres,
        cloud("present", "postgresql_role", name="present"),
        cloud("absent", "postgresql_role", name="absent"),
        cloud("member", "postgresql_grant_role", role="${absent.name}", grant_role="present"),
        cloud("legacy", "postgresql_schema", name="legacy", drop_cascade=True),
        cloud("plpgsql", "postgresql_extension", name="plpgsql"),
        cloud("shop", "postgresql_database", name="shop"),
        cloud("namesake", "postgresql_schema", name="legacy", database="${shop.name}"),
    )
    adopted = {id for id, action in graft.apply(source).actions.items() if action == "adopt"}
    assert adopted == {"present", "legacy", "plpgsql"}
    assert set(graft.apply(source).actions.values()) == {"none"}
    kept = {"shop": "abandon", "namesake": "abandon"} | dict.fromkeys(adopted, "release")
    assert graft.destroy().actions == kept | {"absent": "delete", "member": "delete"}
    assert postgres.sql("select n from legacy.orders") == "7" and postgres.sql("select 1", "shop") == "1"
    assert postgres.sql("select rolcanlogin from pg_roles where rolname = 'present'") == "t"


def test_adopt_false_sees_what_postgres_has(graft, postgres):
    postgres.sql("create schema old; create role boss; create role clerk in role boss")
    source = [
        cloud("schema", "postgresql_schema", name="old", drop_cascade=True),
        cloud("role", "postgresql_role", name="boss"),
        cloud("member", "postgresql_grant_role", role="clerk", grant_role="boss"),
    ]
    rows = graft.apply(graft.stack_on(postgres, *(each | FRESH for each in source)), code=1).rows
    assert [id for id, row in rows.items() if "did not create" not in str(row["error"])] == []


def test_a_grant_says_what_it_revokes(graft, postgres):
    postgres.sql("create role reader; create role writer; create schema s; grant create on schema s to writer")

    def grant(role):
        fields = {"database": "postgres", "schema": "s", "object_type": "schema", "privileges": ["USAGE"]}
        return cloud(role, "postgresql_grant", role=role, **fields)

    rows = graft.apply(graft.stack_on(postgres, grant("reader"), grant("writer"))).rows
    assert rows["reader"]["action"] == "create" and "drops 1 item that graft never declared" in str(rows["writer"])
    assert postgres.sql("select has_schema_privilege('writer', 's', 'USAGE')") == "t"
    postgres.sql("grant create on schema s to reader")
    assert "the delete drops 1 item" in str(graft.plan(graft.stack_on(postgres, grant("writer"))).rows["reader"])


def test_another_server_is_another_place_and_another_setting_is_not(graft, postgres, other_postgres):
    role = cloud("role", "postgresql_role", name="moved")
    graft.apply(graft.stack_on(postgres, role))
    same = graft.stack_on(postgres, role)
    config = postgres.target["config"] | {"host": "localhost", "password": "other", "connect_timeout": 9}
    graft.env["PGPORT"] = str(config.pop("port"))
    same["spec"]["targets"] = {"server": {"provider": "postgresql", "config": config}}
    assert graft.apply(same).actions == {"role": "none"}

    other_postgres.sql("create role moved")
    graft.env["PGPORT"] = str(other_postgres.port)
    for result in (graft.apply(same, code=1), graft.destroy(code=1)):
        assert str(postgres.port) in result.text and str(other_postgres.port) in result.text
    assert has_role(postgres, "moved") and has_role(other_postgres, "moved")


def test_a_role_is_not_renamed_to_anothers_name(graft, postgres):
    postgres.sql("create role first; create role second")
    graft.apply(graft.stack_on(postgres, cloud("role", "postgresql_role", name="first")))
    assert (
        "second" in graft.plan(graft.stack_on(postgres, cloud("role", "postgresql_role", name="second")), code=1).text
    )


def vault_objects(name):
    return [
        cloud("policy", "vault_policy", name=name, policy=OURS),
        cloud("mount", "vault_mount", path=name, type="kv"),
        cloud("secret", "vault_kv_secret_v2", mount="secret", name=name, data_json=json.dumps({"k": "ours"})),
        cloud("generic", "vault_generic_secret", path=f"secret/{name}-2", data_json=json.dumps({"k": "ours"})),
        cloud("role", "vault_approle_auth_backend_role", role_name=name),
        cloud("token", "vault_token_auth_backend_role", role_name=name),
    ]


@pytest.fixture(scope="module")
def approle(vault):
    vault.call("POST", "sys/auth/approle", {"type": "approle"})


def test_what_vault_lacks_is_created_and_data_is_kept(graft, vault, approle):
    source = graft.stack_on(vault, *vault_objects("new"))
    assert set(graft.apply(source).actions.values()) == {"create"}
    assert set(graft.apply(source).actions.values()) == {"none"}
    deleted = {id for id, action in graft.destroy().actions.items() if action == "delete"}
    assert deleted == {"policy", "role", "token"} and vault.call("GET", "secret/data/new")["data"] == {"k": "ours"}


def test_what_vault_has_is_seen_before_a_put(graft, vault, approle):
    vault.call("PUT", "sys/policies/acl/old", {"policy": THEIRS})
    vault.call("POST", "sys/mounts/old", {"type": "kv"})
    for name in ("old", "old-2"):
        vault.call("POST", f"secret/data/{name}", {"data": {"k": "theirs"}})
    for role in ("auth/approle/role/old", "auth/token/roles/old"):
        vault.call("POST", role, {"token_num_uses": 3})
    rows = graft.apply(graft.stack_on(vault, *(each | FRESH for each in vault_objects("old"))), code=1).rows
    assert [id for id, row in rows.items() if "did not create" not in str(row["error"])] == []
    assert set(graft.plan(graft.stack_on(vault, *vault_objects("old"))).actions.values()) == {"adopt"}


def test_an_empty_answer_to_an_import_is_no_policy(graft, vault):
    policy = cloud("policy", "vault_policy", name="typo", policy=OURS) | {"find": {"id": "typo"}}
    assert "does not exist" in graft.apply(graft.stack_on(vault, policy), code=1).text
    assert vault.call("GET", "sys/policies/acl/typo") is None


def test_a_groups_policies_are_counted_before_they_are_replaced(graft, vault):
    group = vault.call("POST", "identity/group", {"name": "staff", "policies": ["theirs"]})["id"]
    source = graft.stack_on(vault, cloud("it", "vault_identity_group_policies", group_id=group, policies=["ours"]))
    assert "drops 1 item that graft never declared" in str(graft.plan(source).rows["it"])
