-- AlterTable
ALTER TABLE "Check" ADD COLUMN     "authors" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- AlterTable
ALTER TABLE "Delivery" ADD COLUMN     "sealedCommand" BYTEA;

-- AlterTable
ALTER TABLE "ForgeNote" ADD COLUMN     "showing" TEXT;

-- AlterTable
ALTER TABLE "Project" ADD COLUMN     "forbidSelfApproval" BOOLEAN NOT NULL DEFAULT false;
